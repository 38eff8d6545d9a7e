package profiles

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

func parse(t *testing.T, text string) *Profile {
	t.Helper()
	p, err := Parse("p.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func same(t *testing.T, want, got *Profile) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Profile{})); diff != "" {
		t.Error(diff)
	}
}

func TestDefaults(t *testing.T) {
	same(t, parse(t, standard+`
version: 1
deletion_protection: true
network: {nodes_cidr: 10.0.0.0/20, pods_cidr: 10.4.0.0/14, services_cidr: 10.8.0.0/20, private_nodes: true, dataplane: v2}
control_plane: {access: dns}
nodes: {service_account: create}
pools: {general: {machine: e2-standard-4, size: {min: 1, max: 3}, image: cos_containerd}}
upgrades: {channel: regular}
`), parse(t, standard))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := standard + "labels: {code: \"0123\", v: \"1e3\"}\nupgrades:\n  channel: regular\n  window: {days: [sat, sun], start: \"03:00\", hours: 8}\n"
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":             "\ufeff" + clean,
		"two BOMs":        "\ufeff\ufeff" + clean,
		"UTF-16 LE":       utf16(unicode.LittleEndian),
		"UTF-16 BE":       utf16(unicode.BigEndian),
		"Latin-1 comment": "# caf\xe9\n" + clean,
		"markers":         "%YAML 1.2\n---\n---\n" + clean + "...\n---\n",
		"tab-only line":   clean + "\t\n\t# note\n",
		"letter case":     strings.NewReplacer("standard", "Standard", "regular", "REGULAR", "sat, sun", "Saturday, SU").Replace(clean),
		"unquoted":        strings.ReplaceAll(clean, `"`, ""),
		"loose numbers":   strings.NewReplacer("03:00", "3:00", "hours: 8", "hours: 08").Replace(clean),
		"empty section":   clean + "network:\npools:\n",
		"JSON": "{\n\t\"name\": \"shop\", \"project\": \"example-dev\", \"location\": \"europe-west1\", \"mode\": \"standard\",\n" +
			"\t\"labels\": {\"code\": \"0123\", \"v\": \"1e3\"},\n\t\"upgrades\": {\"window\": {\"days\": [\"sat\", \"sun\"], \"start\": \"03:00\", \"hours\": 8.0}}\n}",
	} {
		t.Run(name, func(t *testing.T) { same(t, parse(t, clean), parse(t, text)) })
	}
}

func TestUnreadableFilesAreRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := '1'; i <= '8'; i++ {
		bomb += "a" + string(i) + ": &a" + string(i) + " [" + strings.Repeat("*a"+string(i-1)+", ", 9) + "]\n"
	}
	testRefusals(t, map[string]refusal{
		"empty":              {"# nothing\n", "1:1", "empty"},
		"too large":          {standard + strings.Repeat("#", MaxBytes), "1:1", "1 MiB"},
		"too deep":           {"a: " + strings.Repeat("[", 40) + strings.Repeat("]", 40), "1:36", "32 levels"},
		"far too deep":       {"a: " + strings.Repeat("[", 100_000), "1:1", "32 levels"},
		"alias cycle":        {"a: &a [*a]\n", "1:4", "32 levels"},
		"alias bomb":         {bomb, "1:31", "100000 values"},
		"tab":                {standard + "network:\n\tname: a\n", "6:1", "tab"},
		"non-breaking space": {standard + "network:\n\u00a0\u00a0name: a\n", "6:1", "non-breaking"},
		"and after a colon":  {standard + "version:\u00a01\n", "5:9", "non-breaking"},
		"UTF-16 with no BOM": {"n\x00a\x00", "1:2", "UTF-8"},
		"second document":    {standard + "---\nname: b\n", "6:1", "second"},
		"tag":                {strings.Replace(standard, "shop", "!Ref shop", 1), "1:7", "!Ref"},
		"unknown anchor":     {standard + "labels: *missing\n", "5:1", "anchor"},
		"list as a key":      {standard + "labels: {[x]: y}\n", "5:10", "plain text"},
	})
}

func TestPoolsInheritFromNodes(t *testing.T) {
	same(t, parse(t, standard+`
nodes: {max_pods: 32}
pools:
  a: {spot: true, disk_gb: 50, labels: {x: "1"}, size: {min: 0, max: 6}}
  b: {spot: false, labels: {x: "1", y: "2"}, size: 3}
`), parse(t, standard+`
nodes: {max_pods: 32, spot: true, disk_gb: 50, labels: {x: 1}, size: {min: 0, max: 6}}
pools:
  a:
  b: {spot: no, disk_gb: null, labels: {y: 2}, size: 3}
`))
}

func TestAnchorsAndMergeKeys(t *testing.T) {
	p := parse(t, standard+"pools:\n  a: &base {spot: true, disk_gb: 50}\n  b: {<<: *base, disk_gb: 70}\n")
	if b := p.Pools["b"]; !b.Spot || *b.DiskGB != 70 {
		t.Errorf("got %+v", b)
	}
}

func TestWhatIsUnheardOfIsAccepted(t *testing.T) {
	p := parse(t, "name: a\nproject: example.com:dev\nlocation: mars-north7\nmode: standard\n"+
		"pools: {a: {machine: q9-huge-2, disk_type: hyperdisk-balanced, gpu: {type: acme-x1, count: 3}}}\n")
	if p.Region() != "mars-north7" || p.Pools["a"].GPU.Count != 3 {
		t.Errorf("got %+v", p)
	}
}

func TestDerivedDefaults(t *testing.T) {
	p := parse(t, standard+"control_plane: {access: private}\nupgrades: {window: {days: sat, start: '01:00'}}\n"+
		"pools: {a: {machine: a2-highgpu-4g, gpu: nvidia-tesla-a100}}\n")
	if got := p.ControlPlane.AuthorizedNetworks; !reflect.DeepEqual(got, AuthorizedNetworks{{"nodes", "10.0.0.0/20"}}) {
		t.Errorf("authorized networks: %v", got)
	}
	if p.Upgrades.Window.Hours != 12 || p.Pools["a"].GPU.Count != 4 {
		t.Errorf("hours %d, GPUs %d", p.Upgrades.Window.Hours, p.Pools["a"].GPU.Count)
	}
}
