// Package change compares two renderings of one root module.
package change

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/gkeform/gkeform/internal/provider"
	"github.com/gkeform/gkeform/internal/textfile"
)

// tree holds a root module's resources by address.
type tree map[string]resource

// resource holds canonical expression text by dotted argument path. A block has
// an entry of its own, and so has each item of a repeatable one: node_config.taint,
// node_config.taint.0, node_config.taint.0.key. An argument that is null has none.
type resource map[string]string

// blockText stands for a block, and is no expression's text.
const blockText = "<block>"

// read parses the .tf files among files. One that does not parse is left out.
func read(files map[string][]byte) tree {
	t := tree{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) != ".tf" {
			continue
		}
		src := []byte(textfile.Decode(files[name]))
		file, diags := hclsyntax.ParseConfig(src, name, hcl.InitialPos)
		body, ok := file.Body.(*hclsyntax.Body)
		if diags.HasErrors() || !ok {
			continue
		}
		for _, block := range body.Blocks {
			if block.Type == "resource" && len(block.Labels) == 2 {
				r := resource{}
				r.add(src, block.Body, block.Labels[0], "")
				t[strings.Join(block.Labels, ".")] = r
			}
		}
	}
	return t
}

func (r resource) add(src []byte, body *hclsyntax.Body, schema, prefix string) {
	for name, attr := range body.Attributes {
		if text := canonical(src, attr.Expr); text != "null" {
			r[prefix+name] = text
		}
	}
	seen := map[string]int{}
	for _, block := range body.Blocks {
		at, blockSchema := prefix+block.Type, schema+"."+block.Type
		r[at] = blockText
		if a, _ := provider.Lookup(blockSchema); a.Kind == provider.Blocks {
			at += "." + strconv.Itoa(seen[block.Type])
			seen[block.Type]++
			r[at] = blockText
		}
		r.add(src, block.Body, blockSchema, at+".")
	}
}

// canonical spells a literal as JSON, and anything else as its tokens with no
// layout, comments or trailing commas.
func canonical(src []byte, expr hclsyntax.Expression) string {
	if isLiteral(expr) {
		if value, diags := expr.Value(nil); !diags.HasErrors() {
			if text, err := (ctyjson.SimpleJSONValue{Value: value}).MarshalJSON(); err == nil && !value.IsNull() {
				return string(text)
			}
		}
	}
	tokens, _ := hclsyntax.LexExpression(expr.Range().SliceBytes(src), "", hcl.InitialPos) // it has parsed
	tokens = slices.DeleteFunc(tokens, func(t hclsyntax.Token) bool {
		return t.Type == hclsyntax.TokenComment || t.Type == hclsyntax.TokenNewline
	})
	isWord := func(t hclsyntax.Token) bool {
		return t.Type == hclsyntax.TokenIdent || t.Type == hclsyntax.TokenNumberLit
	}
	var text strings.Builder
	for i, t := range tokens {
		if t.Type == hclsyntax.TokenComma && tokens[i+1].Type == hclsyntax.TokenCBrack { // the last token is EOF
			continue
		}
		if i > 0 && isWord(tokens[i-1]) && isWord(t) {
			text.WriteByte(' ')
		}
		text.Write(t.Bytes)
	}
	return text.String()
}

// isLiteral rules out references, and the loops that a hand edit could make costly to evaluate.
func isLiteral(expr hclsyntax.Expression) bool {
	loops := false
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		_, loop := node.(*hclsyntax.ForExpr)
		loops = loops || loop
		return nil
	})
	return !loops && len(expr.Variables()) == 0
}

func (r resource) has(path string) bool { return r[path] != "" }

// ignores reports whether lifecycle.ignore_changes covers the path.
func (r resource) ignores(path string) bool {
	list := r["lifecycle.ignore_changes"]
	if list == "all" {
		return true
	}
	for item := range strings.SplitSeq(list, ",") {
		if ignored := unindexed(item); ignored != "" && within(unindexed(path), ignored) {
			return true
		}
	}
	return false
}

// unindexed turns a.0.b and a[0].b into a.b, as the schema spells it.
func unindexed(path string) string {
	steps := strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
	return strings.Join(slices.DeleteFunc(steps, isIndex), ".")
}

func isIndex(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil
}

// within reports whether path is outer or lies inside it.
func within(path, outer string) bool { return path == outer || strings.HasPrefix(path, outer+".") }

func typeOf(address string) string {
	resourceType, _, _ := strings.Cut(address, ".")
	return resourceType
}
