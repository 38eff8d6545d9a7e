package lab

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/gkeform/gkeform/internal/terraform/provider"
)

// markInert marks the two planned actions for which the provider sends nothing. The second costs
// another plan, so it is looked for only where a prediction says no-effect.
func (d *deployment) markInert(t *testing.T, actions Actions, predictions []prediction) {
	staying := d.servicesThatStayOn(t)
	for address, action := range actions {
		if action == "delete" && slices.ContainsFunc(staying, func(s string) bool { return strings.HasSuffix(address, s) }) {
			actions[address] = inert
		}
		claims := func(p prediction) bool {
			return slices.ContainsFunc(p.Changes, func(c predictedChange) bool { return c.covers(address) && c.Verdict == "no-effect" })
		}
		if action != "update" || !strings.Contains(address, provider.Cluster+".") || !slices.ContainsFunc(predictions, claims) {
			continue
		}
		plan, err := d.engine.Plan()
		must(t, err)
		for _, rc := range plan.ResourceChanges {
			if rc.Address == address && onlyLowersVersion(t, rc.Change) {
				actions[address] = inert
			}
		}
	}
}

// servicesThatStayOn returns the APIs in the state that have disable_on_destroy = false.
// The addresses leave out the module, which the plan may move.
func (d *deployment) servicesThatStayOn(t *testing.T) (addresses []string) {
	data, err := os.ReadFile(d.path("terraform.tfstate"))
	must(t, err)
	var state struct {
		Resources []struct {
			Type, Name string
			Instances  []struct {
				Key        json.RawMessage `json:"index_key"`
				Attributes struct {
					Disable bool `json:"disable_on_destroy"`
				}
			}
		}
	}
	must(t, json.Unmarshal(data, &state))
	for _, r := range state.Resources {
		for _, instance := range r.Instances {
			address := r.Type + "." + r.Name
			if instance.Key != nil {
				address += fmt.Sprintf("[%s]", instance.Key)
			}
			if r.Type == "google_project_service" && !instance.Attributes.Disable {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

// onlyLowersVersion reports whether a change does nothing but lower or remove min_master_version.
func onlyLowersVersion(t *testing.T, change *tfjson.Change) bool {
	const argument = "min_master_version"
	before, after := map[string]string{}, map[string]string{}
	leaves(before, "", change.Before)
	leaves(after, "", change.After)
	from, to := before[argument], after[argument]
	delete(before, argument)
	delete(after, argument)
	if from == "" || !maps.Equal(before, after) {
		return false
	}
	if to == "" {
		return true
	}
	old, err := version.NewVersion(from)
	must(t, err)
	wanted, err := version.NewVersion(to)
	must(t, err)
	return wanted.LessThan(old)
}
