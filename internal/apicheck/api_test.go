// Package apicheck holds the public packages to the API of every release.
package apicheck

import (
	"flag"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

// releases are the commits that have a record in testdata, oldest first.
var releases = []string{"e5603ab", "095d9b5"}

var recordFrom = flag.String("record", "", "write a record from the source tree in this `directory`, which is named after the release's commit")

func recordFile(release string) string { return filepath.Join("testdata", release+".txt") }

func TestAPIIsKept(t *testing.T) {
	if *recordFrom != "" {
		noError(t, os.WriteFile(recordFile(filepath.Base(*recordFrom)), []byte(describe(t, *recordFrom)), 0o644))
	}
	current := describe(t, "../..")
	for _, release := range releases {
		for _, message := range breaks(t, record(t, release), current) {
			t.Errorf("incompatible with release %s: %s", release, message)
		}
	}
}

func TestBreaksAreSeen(t *testing.T) {
	for _, c := range []struct{ name, old, new, want string }{
		{"a function is gone", "func Generator_Check(", "func Generator_Other(", "Generator_Check: removed"},
		{"a parameter changes", "Profiles_Load(path string", "Profiles_Load(path []byte", "Profiles_Load: changed"},
		{"an aliased type loses a field", "\tExcerpt string\n", "", "Excerpt: removed"},
		{"an aliased type loses a method", "(diag_List) Sorted(", "(diag_List) Other(", "Sorted: removed"},
		{"a field's internal type loses a method", "(diag_Severity) AtLeast(", "(diag_Severity) Other(", "AtLeast: removed"},
		{"an internal type moves", "diag_", "problem_", ""},
		{"a field is added", "\tExcerpt string\n", "\tExcerpt string\n\tMore string\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			released := record(t, releases[0])
			if !strings.Contains(released, c.old) {
				t.Fatalf("the record lacks %q", c.old)
			}
			got := strings.Join(breaks(t, released, strings.ReplaceAll(released, c.old, c.new)), "\n")
			if !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// breaks returns the incompatible changes from one description to another.
func breaks(t *testing.T, before, after string) []string {
	files := token.NewFileSet()
	config := types.Config{IgnoreFuncBodies: true, Importer: importer.ForCompiler(files, "source", nil)}
	check := func(description string) *types.Package {
		file, err := parser.ParseFile(files, "api.go", description, 0)
		noError(t, err)
		pkg, err := config.Check("api", files, []*ast.File{file}, nil)
		noError(t, err)
		return pkg
	}
	var messages []string
	for _, change := range apidiff.Changes(check(before), check(after)).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

func record(t *testing.T, release string) string {
	text, err := os.ReadFile(recordFile(release))
	noError(t, err)
	return string(text)
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
