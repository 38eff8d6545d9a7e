package main

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file compares two trees of Terraform. It shares no code with internal/diff, so a wrong verdict cannot hide a change.

// flatTree has the source of each argument by its path, such as "envs/dev:google_container_cluster.this/release_channel/channel".
// A block has the value "{}". Each entry of ignore_changes counts as an argument.
type flatTree map[string]string

func flatten(t *testing.T, files map[string]string) flatTree {
	t.Helper()
	flat := flatTree{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) != ".tf" {
			continue
		}
		file, problems := hclsyntax.ParseConfig([]byte(files[name]), name, hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatal(problems)
		}
		flat.addBlocks(path.Dir(name)+":", file.Body.(*hclsyntax.Body).Blocks, file.Bytes)
	}
	return flat
}

func (f flatTree) addBlocks(prefix string, blocks hclsyntax.Blocks, source []byte) {
	for _, b := range blocks {
		first := prefix + strings.TrimPrefix(strings.Join(append([]string{b.Type}, b.Labels...), "."), "resource.")
		at := first
		for n := 2; f[at] != ""; n++ {
			at = fmt.Sprintf("%s#%d", first, n)
		}
		f[at] = "{}"
		for name, attribute := range b.Body.Attributes {
			items, _ := hcl.ExprList(attribute.Expr)
			var texts []string
			for _, item := range items {
				texts = append(texts, withoutLayout(item.Range().SliceBytes(source)))
			}
			switch {
			case name == "description" && (b.Type == "variable" || b.Type == "output"):
			case name == "ignore_changes":
				for _, text := range texts {
					f[at+"/ignore_changes/"+argumentPath.Replace(text)] = "ignored"
				}
			case name == "enable_components", name == "depends_on": // the order means nothing to GKE or to Terraform
				f[at+"/"+name] = fmt.Sprint(slices.Sorted(slices.Values(texts)))
			default:
				f[at+"/"+name] = withoutLayout(attribute.Expr.Range().SliceBytes(source))
			}
		}
		f.addBlocks(at+"/", b.Body.Blocks, source)
	}
}

var argumentPath = strings.NewReplacer("[0]", "", ".0.", "/", ".", "/")

// withoutLayout returns an expression with no spaces, line breaks, comments or trailing commas.
func withoutLayout(expression []byte) string {
	tokens, _ := hclsyntax.LexExpression(expression, "", hcl.InitialPos) // it has been parsed
	text := ""
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		case hclsyntax.TokenCBrack:
			text = strings.TrimSuffix(text, ",") + "]"
		default:
			text += string(token.Bytes)
		}
	}
	return text
}

// ignores reports whether the ignore_changes of its resource covers an argument.
func (f flatTree) ignores(at string) bool {
	block, argument := split(at)
	for ; argument != "" && argument != "."; argument = path.Dir(argument) {
		if f[block+"/lifecycle/ignore_changes/"+argument] != "" {
			return true
		}
	}
	return false
}

// split returns the top-level block of a path, such as a resource or a variable, and the argument inside the block.
func split(at string) (block, argument string) {
	root, inRoot, _ := strings.Cut(at, ":")
	address, argument, _ := strings.Cut(inRoot, "/")
	return root + ":" + address, argument
}

// differences returns a line for each difference that an apply could act on: "add PATH = NEW", "remove PATH = OLD"
// or "change PATH = OLD -> NEW". A top-level block that is added or removed as a whole has one line.
func differences(before, after flatTree) []string {
	all := maps.Clone(before)
	maps.Copy(all, after)
	var lines []string
	for _, at := range slices.Sorted(maps.Keys(all)) {
		was, is := before[at], after[at]
		block, argument := split(at)
		switch {
		case was == is, after.ignores(at):
		case argument != "" && before[block] != after[block]:
		case was == "" && (is == "ignored" || argument == "lifecycle" || strings.Contains(block, ":output.")):
		case was == "":
			lines = append(lines, "add "+at+" = "+is)
		case is == "":
			lines = append(lines, "remove "+at+" = "+was)
		default:
			lines = append(lines, "change "+at+" = "+was+" -> "+is)
		}
	}
	return lines
}

func TestDifferences(t *testing.T) {
	const old = `resource "a" "b" {
  list = [1, 2]
  outer {
    inner {
      on = true
    }
  }
  lifecycle {
    ignore_changes = [other]
  }
}
`
	for _, c := range []struct {
		old, new string
		want     []string
	}{
		{"[1, 2]", "[\n1, # one\n2,\n]", nil},
		{"[1, 2]", "[2, 1]", []string{"change .:a.b/list = [1,2] -> [2,1]"}},
		{"on = true", "", []string{"remove .:a.b/outer/inner/on = true"}},
		{"inner {", "more {", []string{"remove .:a.b/outer/inner = {}", "remove .:a.b/outer/inner/on = true", "add .:a.b/outer/more = {}", "add .:a.b/outer/more/on = true"}},
		{"[other]", "[]", []string{"remove .:a.b/lifecycle/ignore_changes/other = ignored"}},
		{"true\n    }\n  }\n  lifecycle {\n    ignore_changes = [", "false\n}\n}\nlifecycle {\nignore_changes = [outer[0].inner, ", nil},
		{`"b"`, `"c"`, []string{"remove .:a.b = {}", "add .:a.c = {}"}},
	} {
		got := differences(flatten(t, map[string]string{"a.tf": old}), flatten(t, map[string]string{"a.tf": strings.Replace(old, c.old, c.new, 1)}))
		if !slices.Equal(got, c.want) {
			t.Errorf("%q to %q: got %q, want %q", c.old, c.new, got, c.want)
		}
	}
}
