package tfconfig

import (
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/terraform/provider"
)

// Variant is another way to evaluate the same files.
type Variant struct {
	// VarFiles are passed with -var-file, so they are read after those that Terraform loads by itself.
	VarFiles []string
	// WithoutDefaults are variables, as Value.RestsOn names them, that are unknown unless they are set.
	WithoutDefaults []string
	// TurnOn are variables whose defaults leave blocks out. Each such block gets one instance.
	TurnOn []string
}

// Variant returns how the configuration was evaluated.
func (c *Config) Variant() Variant { return c.variant }

// As evaluates the files again, without reading them again.
func (c *Config) As(variant Variant) *Config { return c.loader.evaluate(c.root.files, variant) }

// Switches returns the variables whose defaults leave out a cluster, a pool or a module, among the blocks that were asked for.
func (c *Config) Switches() []string { return sortedSet(slices.Clone(c.switches)) }

// turnsOn reports whether a block that has no instances, by this count or for_each, is to get one.
func (m *module) turnsOn(d *decl, repetition *result) bool {
	variable := repetition.madeFrom().restsOn
	if !strings.HasPrefix(variable, "var.") { // the default of a called module is its caller's choice
		return false
	}
	if d.kind == provider.Cluster || d.kind == provider.NodePool || d.kind == "module" {
		m.config.switches = append(m.config.switches, variable)
	}
	return slices.Contains(m.config.variant.TurnOn, variable)
}
