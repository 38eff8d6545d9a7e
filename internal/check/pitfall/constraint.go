package pitfall

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gkeform/gkeform/internal/terraform/provider"
	"github.com/gkeform/gkeform/internal/terraform/tfconfig"
	"github.com/gkeform/gkeform/internal/text/diag"
)

//go:embed constraints/*.txt
var constraintFiles embed.FS

// constraint is one row of constraints/CARD.txt: a paragraph in the form that docs/extending.md describes.
type constraint struct {
	card string
	text []byte

	once sync.Once
	row  *row
}

func (c *constraint) read() row {
	c.once.Do(func() { c.row = new(readRow(string(c.text))) })
	return *c.row
}

// row is a constraint once it has been read.
type row struct {
	subject  string // cluster, pool, node, or a type as Config.All takes it
	severity diag.Severity
	// when holds the lines that must all hold, each with its alternatives. The first condition names what is blamed.
	when            [][]condition
	provider        string // whose releases versions means; "" for the resource's own
	versions        string
	says, fix       string
	errors, sources []string
}

// constraints returns every row, by its subject and the first step of the path that it blames. Only those rows are read whose argument is written.
var constraints = sync.OnceValue(func() map[[2]string][]*constraint {
	all := map[[2]string][]*constraint{}
	files, _ := constraintFiles.ReadDir("constraints") // embedded, so it cannot fail
	for _, file := range files {
		content, _ := constraintFiles.ReadFile("constraints/" + file.Name())
		for text := range bytes.SplitSeq(content, []byte("\n\n")) {
			subject, _, _ := bytes.Cut(text, []byte(" "))
			_, blamed, _ := bytes.Cut(text, []byte("\nwhen "))
			key := [2]string{string(subject), string(blamed[:bytes.IndexAny(blamed, ". ")])}
			all[key] = append(all[key], &constraint{card: strings.TrimSuffix(file.Name(), ".txt"), text: text})
		}
	}
	return all
})

// Prepare does ahead what the first check would, so that it can be done while files are being read.
func Prepare() { subjectsOfRows() }

// allConstraints returns the rows in a fixed order.
func allConstraints() []*constraint {
	all := slices.Concat(slices.Collect(maps.Values(constraints()))...)
	slices.SortFunc(all, func(a, b *constraint) int { return cmp.Or(cmp.Compare(a.card, b.card), bytes.Compare(a.text, b.text)) })
	return all
}

func readRow(text string) row {
	var r row
	for line := range strings.Lines(text) {
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "when":
			var alternatives []condition
			for alternative := range strings.SplitSeq(rest, " or ") {
				alternatives = append(alternatives, readCondition(alternative))
			}
			r.when = append(r.when, alternatives)
		case "name":
		case "versions":
			r.versions = rest
		case "provider":
			r.provider = rest
		case "says":
			r.says = rest
		case "fix":
			r.fix = rest
		case "error":
			r.errors = append(r.errors, rest)
		case "source":
			r.sources = append(r.sources, rest)
		default:
			r.subject, r.severity = word, diag.Severity(rest)
		}
	}
	return r
}

// subject is what a row's paths start from, with the blocks around it.
type subject struct {
	kind    string
	value   value
	pool    value     // of a node, or the pool itself; the cluster stands for its default pool
	cluster *resource // nil if it is out of sight
	// items holds the item that each path with a * stands for, in the finding at hand.
	items map[string]value
}

func (c *scan) checkConstraints() {
	for _, cluster := range c.clusters {
		c.checkRows(subject{kind: "cluster", value: cluster.Value(), pool: cluster.Value(), cluster: cluster})
		if config := cluster.Get("node_config"); !autopilot(cluster).Yes() {
			c.checkRows(subject{kind: "node", value: config, pool: cluster.Value(), cluster: cluster})
		}
	}
	for _, pool := range c.poolBlocks {
		c.checkRows(subject{kind: "pool", value: pool.value, pool: pool.value, cluster: pool.cluster})
		c.checkRows(subject{kind: "node", value: pool.Get("node_config"), pool: pool.value, cluster: pool.cluster})
	}
	if len(c.clusters)+len(c.pools)+len(c.All("data."+provider.Cluster)) == 0 {
		return
	}
	for _, kind := range c.Types() {
		if !subjectsOfRows()[kind] {
			continue
		}
		for _, r := range c.All(kind) {
			c.checkRows(subject{kind: kind, value: r.Value()})
		}
	}
}

var subjectsOfRows = sync.OnceValue(func() map[string]bool {
	kinds := map[string]bool{}
	for key := range constraints() {
		kinds[key[0]] = true
	}
	return kinds
})

func (c *scan) checkRows(s subject) {
	for _, name := range s.value.Keys() {
		for _, constraint := range constraints()[[2]string{s.kind, name}] {
			// A defect matters only in the release that is in use.
			r := constraint.read()
			if r.versions == "" || c.Versions(cmp.Or(r.provider, s.value.Resource().ProviderName())).Meets(r.versions) {
				c.id = constraint.card
				s.eachItem(r.when[0][0].path, func(s subject) { c.checkRow(r, s) })
			}
		}
	}
}

func (c *scan) checkRow(r row, s subject) {
	c.SawSensitive = false
	holds := tfconfig.Every(r.when, func(alternatives []condition) truth {
		return tfconfig.Some(alternatives, func(one condition) truth { return one.holds(s) })
	})
	if !holds.No() {
		at := s.at(r.when[0][0].path)
		if c.id != "provider-defect" || !at.Ignored() { // most defects are changes that never settle
			c.report(holds, at, r.says, r.fix, severity(r.severity), advising())
		}
	}
}

// eachItem calls visit with each way of choosing an item for the steps * and KEYS of a path.
func (s subject) eachItem(path string, visit func(subject)) {
	steps := strings.Split(path, ".")
	for i, step := range steps {
		prefix := strings.Join(steps[:i+1], ".")
		if _, chosen := s.items[prefix]; chosen || step != "*" && step != "KEYS" {
			continue
		}
		for _, item := range itemsOf(s.at(strings.Join(steps[:i], ".")), step) {
			inner := s
			inner.items = map[string]value{prefix: item}
			maps.Copy(inner.items, s.items)
			inner.eachItem(path, visit)
		}
		return
	}
	visit(s)
}

func itemsOf(collection value, step string) []value {
	if !collection.IsMap() {
		return collection.Items()
	}
	var items []value
	for _, key := range collection.Keys() {
		item := collection.Key(key)
		if step == "KEYS" {
			item = collection.AsText(key)
		}
		items = append(items, item)
	}
	return items
}

// at follows a path. One that leads into a cluster which is out of sight gives an unknown value.
func (s subject) at(path string) value {
	from := s.value
	for prefix, item := range s.items {
		if rest, inside := strings.CutPrefix(path+".", prefix+"."); inside && !strings.Contains(rest, "*") {
			if rest == "" {
				return item
			}
			return item.Get(strings.TrimSuffix(rest, "."))
		}
	}
	if rest, ok := strings.CutPrefix(path, "cluster."); ok && s.kind != "cluster" {
		if s.cluster == nil {
			return from.AsUnknown()
		}
		from, path = s.cluster.Value(), rest
	} else if rest, ok := strings.CutPrefix(path, "pool."); ok {
		from, path = s.pool, rest
	}
	return from.Get(path)
}

// asCard returns the row's card, with what the row says in place of the general words.
func (c *constraint) asCard() Card {
	card, _ := Find(c.card)
	r := c.read()
	card.Severity, card.Versions, card.Sources, card.Keys = r.severity, r.versions, r.sources, nil
	card.Cause, card.Fix = fmt.Sprintf("`%s`: %s.", r.blamed(), r.says), strings.ToUpper(r.fix[:1])+r.fix[1:]+"."
	card.isRow, card.General = true, false
	return card
}

// blamed returns the path of the argument that a row's findings stand on.
func (r row) blamed() string {
	return strings.NewReplacer(".*", "", ".KEYS", "").Replace(r.when[0][0].path)
}
