package codegen

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gkeform/gkeform/internal/check/pitfall"
	"github.com/gkeform/gkeform/internal/terraform/tfconfig"
	"github.com/gkeform/gkeform/internal/text/diag"
	"github.com/gkeform/gkeform/profiles"
)

const openEndpoint = "control_plane:\n  access: public\n  authorized_networks: [0.0.0.0/0]\n"

func TestPitfallsInTheOutputPointAtTheProfile(t *testing.T) {
	for text, want := range map[string]string{
		"pools:\n  a:\n    taints: ['a:NoSchedule']\n": "7 all-pools-tainted",
		openEndpoint: "7 public-endpoint-open",
		"labels: {a: b}\nextra:\n  description: x\n  enable_l4_ilb_subsetting: false\n":                  "8 l4-ilb-subsetting-false",
		"pools:\n  a: {}\n  b:\n    extra:\n      node_config:\n        image_type: COS\n":               "10 docker-image-type",
		"pools:\n  a:\n    extra:\n      node_config: {taint: {key: a, value: b, effect: NoSchedule}}\n": "8 validate-skips-node-config",
	} {
		_, err := fromText(fourLines + text)
		problems, _ := errors.AsType[profiles.Problems](err)
		if len(problems) != 1 || fmt.Sprint(problems[0].Line, " ", problems[0].Rule) != want || problems[0].File != "p.yaml" {
			t.Errorf("want line %s, got:\n%v", want, err)
		}
	}
}

func TestAcceptedPitfallsPassCheckToo(t *testing.T) {
	files, err := fromText(fourLines + openEndpoint + "accept:\n  public-endpoint-open: |\n    a demo\n    resource \"x\" \"y\" {\n")
	if err != nil {
		t.Fatal(err)
	}
	contents := map[string][]byte{}
	for _, f := range files {
		contents[f.Path] = f.Content
	}
	cfg := tfconfig.FromFiles(contents)
	result := pitfall.Check(cfg)
	for _, f := range result.Findings {
		if f.Severity != diag.Note {
			t.Errorf("still reported: %s", f.Message)
		}
	}
	if result.Ignored != 1 || len(cfg.Problems) > 0 {
		t.Errorf("%d ignored; problems: %v", result.Ignored, cfg.Problems)
	}
}

func TestAcceptNeedsAKnownIDAndAReason(t *testing.T) {
	for text, want := range map[string]string{
		"accept: {public-endpoint-opn: x}\n": `did you mean "public-endpoint-open"`,
		"accept: {public-endpoint-open: }\n": "is not a reason",
	} {
		if _, err := fromText(fourLines + text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAcceptLiftsARefusalThatRestsOnATable(t *testing.T) {
	text := fourLines + "nodes: {machine: n4-standard-4, disk_type: pd-balanced}\naccept: {disk-type-machine-mismatch: supported since last week}\n"
	if _, err := fromText(text); err != nil {
		t.Error(err)
	}
}

func TestAcceptedConstraintHidesNoOtherAtItsPlace(t *testing.T) {
	const (
		pool  = "pools:\n  a:\n    extra: {node_config: {metadata: {cluster-name: x}, max_run_duration: 1ms}}\naccept:\n"
		first = "  features-conflict/reserved-metadata-key: a\n  value-not-allowed/run-duration-format: b\n"
	)
	_, err := fromText(fourLines + pool + first)
	problems, _ := errors.AsType[profiles.Problems](err)
	if len(problems) != 1 || problems[0].Constraint != "value-not-allowed/run-duration-limit" {
		t.Errorf("got:\n%v", err)
	}
	for accept, want := range map[string]string{
		first + "  value-not-allowed/run-duration-limit: c\n": "gkeform:ignore value-not-allowed/run-duration-limit c\n",
		first + "  value-not-allowed: c\n":                    "gkeform:ignore value-not-allowed c\n",
	} {
		files, err := fromText(fourLines + pool + accept)
		if !slices.ContainsFunc(files, func(f File) bool { return strings.Contains(string(f.Content), want) }) {
			t.Errorf("no file has %q: %v", want, err)
		}
	}
}
