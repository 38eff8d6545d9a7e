package tfconfig

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/gkeform/gkeform/internal/text/diag"
)

// This file shows module blocks as they are written, whatever their count.

// Written is what one directory's files say, unevaluated.
type Written struct {
	Dir string
	// Problems are the files that do not parse.
	Problems diag.List
	Modules  []ModuleBlock

	files *files
}

// ModuleBlock is a module block, with its override files merged in.
type ModuleBlock struct {
	Name string
	Pos  diag.Pos
	// Target is the resolved directory that a local source names, or "".
	Target string
	// Arguments leaves out those that Terraform itself reads, such as source.
	Arguments map[string]Argument
	// Editable is the place of the block in its file. It is nil for JSON, for UTF-16, and for a block that is overridden.
	Editable *hcl.Range
}

// Argument is one argument of a module block.
type Argument struct {
	Expression string // as Canonical spells it
	Pos        diag.Pos
}

// Written reads a directory. A directory that does not exist is empty.
func (l *Loader) Written(dir string) Written {
	m := newFiles(filepath.Clean(dir), nil)
	if _, err := l.tree.ReadDir(dir); !errors.Is(err, fs.ErrNotExist) {
		m = l.readModule(m.dir)
	}
	w := Written{Dir: m.dir, Problems: m.problems, files: m}
	c := &Config{sources: map[string]*diag.Source{}}
	for _, source := range m.sources {
		c.sources[source.Name] = source
	}
	for _, d := range m.declsOfType["module"] {
		b := ModuleBlock{Name: d.name, Pos: c.pos(d.block.TypeRange), Arguments: map[string]Argument{}}
		if source := strings.ReplaceAll(literalArgument(d.block, "source"), `\`, "/"); isLocalSource(source) {
			b.Target = l.tree.Resolve(filepath.Join(dir, source))
		}
		if whole := d.block.Range(); d.editable {
			b.Editable = &whole
		}
		for name, attr := range d.block.Body.Attributes {
			if !IsCallArgument(name) && b.Target != "" {
				b.Arguments[name] = Argument{canonical(attr.Expr), c.pos(attr.NameRange)}
			}
		}
		w.Modules = append(w.Modules, b)
	}
	return w
}

// IsEmpty reports whether the directory has no Terraform.
func (w Written) IsEmpty() bool { return len(w.files.sources) == 0 }

// DeclaresVariable reports whether the module has a variable of this name.
func (w Written) DeclaresVariable(name string) bool { return w.files.variables[name] != nil }

// Canonical spells an expression in a way that does not depend on its layout. It is "" for text that does not parse.
func Canonical(expression string) string {
	parsed, problems := hclsyntax.ParseExpression([]byte(expression), "", hcl.InitialPos)
	if problems.HasErrors() {
		return ""
	}
	return canonical(parsed)
}

// canonical evaluates an expression in a module that declares nothing, where every reference stands for itself.
func canonical(expr hclsyntax.Expression) string {
	l := inMemory(nil)
	l.options.Trace = true
	return l.evaluate(newFiles(".", nil), Variant{}).root.scope().termOf(expr).String()
}

// VariableDescriptions returns the description of each variable that a file declares.
func VariableDescriptions(content []byte) map[string]string {
	const name = "variables.tf"
	descriptions := map[string]string{}
	for _, b := range inMemory(map[string][]byte{name: content}).parse(name, false).body.Blocks {
		if b.Type == "variable" && len(b.Labels) == 1 && b.Body.Attributes["description"] != nil {
			text, _ := b.Body.Attributes["description"].Expr.Value(nil) // one that is not a plain string is unknown
			descriptions[b.Labels[0]], _ = fromCty(text).str()
		}
	}
	return descriptions
}
