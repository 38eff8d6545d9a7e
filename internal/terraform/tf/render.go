package tf

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Render prints items as a formatted file, or nothing if there are none.
func Render(items ...Item) ([]byte, error) {
	tokens, err := appendBody(nil, flatten(nil, items))
	if err != nil {
		return nil, err
	}
	file := hclwrite.NewEmptyFile()
	file.Body().AppendUnstructuredTokens(tokens)
	return file.Bytes(), nil
}

// Format lays source out as fmt would.
func Format(source []byte) []byte { return hclwrite.Format(source) }

func appendBody(out hclwrite.Tokens, items []Item) (hclwrite.Tokens, error) {
	seen := make(map[string]bool, len(items))
	first, blank := true, false
	for _, i := range items {
		if i.kind == gap {
			blank = true
			continue
		}
		if err := i.check(seen); err != nil {
			return nil, err
		}
		if !first && (blank || i.kind == block || i.kind == attribute && len(i.comments) > 0) {
			out = append(out, newline())
		}
		first, blank = false, i.kind == block || i.kind == attribute && len(i.comments) > 0
		for _, text := range i.comments {
			out = append(out, token(hclsyntax.TokenComment, "# "+strings.Join(strings.Fields(Readable(text)), " ")+"\n"))
		}
		switch i.kind {
		case attribute:
			out = append(out, token(hclsyntax.TokenIdent, i.name), token(hclsyntax.TokenEqual, "="))
			out = append(append(out, i.value.tokens()...), newline())
		case block:
			var err error
			if out, err = appendBlock(out, i); err != nil {
				return nil, err
			}
		default:
		}
	}
	return out, nil
}

func appendBlock(out hclwrite.Tokens, b Item) (hclwrite.Tokens, error) {
	out = append(out, token(hclsyntax.TokenIdent, b.name))
	for _, label := range b.labels {
		out = append(out, String(label).tokens()...)
	}
	out = append(out, token(hclsyntax.TokenOBrace, "{"))
	if len(b.children) > 0 {
		var err error
		if out, err = appendBody(append(out, newline()), b.children); err != nil {
			return nil, err
		}
	}
	return append(out, token(hclsyntax.TokenCBrace, "}"), newline()), nil
}

// check refuses what hclwrite would print without complaint and Terraform would not read.
func (i Item) check(seen map[string]bool) error {
	if i.kind == comment {
		return nil
	}
	names := append([]string{i.name}, i.labels...)
	for _, name := range names {
		if !IsName(name) {
			return fmt.Errorf("%q cannot be a name in HCL", name)
		}
	}
	if i.kind == attribute || len(i.labels) > 0 {
		key := strings.Join(names, ".")
		if seen[key] {
			return fmt.Errorf("%s would be written twice", key)
		}
		seen[key] = true
	}
	return nil
}
