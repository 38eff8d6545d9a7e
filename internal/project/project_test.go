package project

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fleet returns the targets of a profile on standard input and 40 in files, bound for out/.
func fleet(t *testing.T) []*Target {
	t.Chdir(t.TempDir())
	const profile = "name: %s\nproject: example-dev\nlocation: europe-west1\nmode: autopilot\n"
	var names []string
	for i := range 40 {
		name := fmt.Sprintf("c%d", i)
		names = append(names, name+".yaml")
		if err := os.WriteFile(name+".yaml", fmt.Appendf(nil, profile, name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	list, err := Targets(append(names, Stdin), "", strings.NewReader(fmt.Sprintf(profile, "stdin")))
	if err != nil {
		t.Fatal(err)
	}
	if err := Place(list, "out"); err != nil {
		t.Fatal(err)
	}
	return list
}

func TestWritePastTheMemoryBudget(t *testing.T) {
	list := fleet(t)
	for r := range each(list, 0, (*Target).Build) {
		if kept := r.built != nil; r.Err != nil || kept != r.stream {
			t.Fatalf("%s: kept is %v, and only what cannot be read again should be; error: %v", r.Name(), kept, r.Err)
		}
	}
	written := 0
	for r := range WriteAll(list, Options{}) {
		if r.Err != nil || r.Target != list[written] {
			t.Fatalf("result %d is for %s; error: %v", written, r.Name(), r.Err)
		}
		got, err := os.ReadFile(filepath.Join(r.Dir, "cluster.tf"))
		if err != nil || !bytes.Contains(got, fmt.Appendf(nil, "%q", r.stem())) {
			t.Errorf("%s is not from its own profile: %v", r.Dir, err)
		}
		written++
	}
	if written != len(list) {
		t.Errorf("%d of %d targets were written", written, len(list))
	}
}

func TestRehearsalKeepsWhatItBuiltAndWritesNothing(t *testing.T) {
	for r := range Rehearse(fleet(t), Options{}) {
		if r.Err != nil || len(r.Plan.Changes) == 0 || r.built == nil {
			t.Fatalf("got %+v", r)
		}
	}
	if _, err := os.Stat("out"); err == nil {
		t.Error("the rehearsal made the folder")
	}
}
