package codegen

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/gkeform/gkeform/internal/terraform/stamp"
	"github.com/gkeform/gkeform/internal/terraform/tf"
	"github.com/gkeform/gkeform/internal/text/yamltree"
	"github.com/gkeform/gkeform/profiles"
)

const fourLines = "name: shop\nproject: example-dev\nlocation: europe-west1\nmode: standard\n"

func TestMain(m *testing.M) {
	// The default seed; -rapid.seed on the command line still overrides it.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func fromText(text string) ([]File, error) {
	p, err := profiles.Parse("p.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	return Generate(p)
}

// parsed returns each file's body, and fails unless it parses and is formatted.
func parsed(t rapid.TB, files []File) map[string]*hclsyntax.Body {
	bodies := map[string]*hclsyntax.Body{}
	for _, f := range files {
		file, diags := hclsyntax.ParseConfig(f.Content, f.Path, hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatalf("%v\n%s", diags, f.Content)
		}
		if state, _ := stamp.Read(f.Content); state != stamp.Intact || string(tf.Format(f.Content)) != string(f.Content) {
			t.Fatalf("not stamped or not formatted:\n%s", f.Content)
		}
		bodies[f.Path] = file.Body.(*hclsyntax.Body)
	}
	return bodies
}

func TestAcceptedProfilesGiveHCL(t *testing.T) {
	accepted, tried := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "option") + "\n" }
		mode := pick("mode: standard", "mode: autopilot")
		text := "name: " + rapid.StringMatching(`[a-z]([a-z0-9-]{0,38}[a-z0-9])?`).Filter(func(s string) bool { return s != "null" }).Draw(t, "name") +
			"\nproject: example-dev\nlocation: us-east1\n" + mode +
			pick("", "zones: [us-east1-b]", "labels: {for: a, größe: b}") +
			pick("", "network: {name: n, subnet: s}", "network: {host_project: example-host, name: n, subnet: s, pods_range: p}", "network: {private_nodes: false}") +
			pick("", "control_plane: {cidr: 172.16.0.0/28}", "control_plane: {access: private, global_access: true, authorized_networks: 10.0.0.0/8}",
				"control_plane: {access: public, subnet_cidr: 172.16.0.0/28, authorized_networks: [203.0.113.1]}") +
			pick("", "upgrades: {window: '23:30'}", "upgrades: {window: {days: [mon, sun], start: '23:30'}}") +
			pick("", "encryption: {secrets_key: projects/example-dev/locations/us-east1/keyRings/r/cryptoKeys/k}")
		if strings.Contains(mode, "standard") {
			text += pick("", "pools: {for: {size: 3}, x-1: {spot: true, taints: ['a:NoSchedule']}}", "pools: {a: {}, b: {machine: a3-highgpu-8g}}")
		}
		tried++
		files, err := fromText(text)
		if err != nil {
			return
		}
		accepted++
		parsed(t, files)
		if again, _ := fromText(text); !reflect.DeepEqual(files, again) {
			t.Fatal("the same profile gave other bytes")
		}
	})
	if accepted*2 < tried {
		t.Errorf("only %d of %d profiles were accepted, so little was tested", accepted, tried)
	}
}

func TestUsersTextComesBackUnchanged(t *testing.T) {
	awkward := rapid.StringOf(rapid.OneOf(rapid.RuneFrom([]rune("${}%\"\\\n\r\t#/*<-~ for\ufeff")), rapid.RuneFrom(nil, unicode.L, unicode.So)))
	rapid.Check(t, func(t *rapid.T) {
		key, text := "p/k"+norm.NFC.String(awkward.Draw(t, "key")), norm.NFC.String(awkward.Draw(t, "text"))
		doc := yamltree.NewMap()
		doc.Set(yamltree.Text(text), "extra", "description")
		doc.Set(yamltree.Text(text), "extra", "node_pool_auto_config", "resource_manager_tags", key)
		yaml, err := doc.Bytes()
		if err != nil {
			t.Fatal(err)
		}
		files, err := fromText(fourLines + string(yaml))
		if err != nil {
			t.Fatal(err)
		}
		cluster := parsed(t, files)["cluster.tf"].Blocks[0].Body
		description, _ := cluster.Attributes["description"].Expr.Value(nil)
		got := []string{description.AsString()}
		for _, b := range cluster.Blocks {
			if b.Type == "node_pool_auto_config" {
				tags, _ := b.Body.Attributes["resource_manager_tags"].Expr.Value(nil)
				got = append(got, tags.AsValueMap()[key].AsString())
			}
		}
		if !reflect.DeepEqual(got, []string{text, text}) {
			t.Fatalf("wrote %q, read %q", text, got)
		}
	})
}

func TestExtraNeedsRequiredArguments(t *testing.T) {
	_, err := fromText(fourLines + "extra:\n  confidential_nodes: {confidential_instance_type: SEV}\n")
	if err == nil || !strings.Contains(err.Error(), "p.yaml:6:23: error: the provider requires enabled in confidential_nodes") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkGenerate(b *testing.B) {
	for _, pools := range []int{2, 20, 200} {
		text := fourLines + "pools:\n"
		for i := range pools {
			text += fmt.Sprintf("  pool-%d: {}\n", i)
		}
		b.Run(fmt.Sprintf("pools=%d", pools), func(b *testing.B) {
			for b.Loop() {
				if _, err := fromText(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
