package build

import (
	"fmt"
	"strings"

	"github.com/gkeform/gkeform/internal/gke"
	"github.com/gkeform/gkeform/internal/terraform/provider"
	"github.com/gkeform/gkeform/internal/terraform/tf"
	"github.com/gkeform/gkeform/internal/text/diag"
	"github.com/gkeform/gkeform/profiles"
)

// A root is built from a profile in which each reference is text that embeds the expression (see tf.Embed).
// The location is the exception: its example stays, because it decides the shape, and root.location has the expression.

// refer gives the root its profile, with each reference embedded. With examples, one that has an example is replaced by it.
func (r *root) refer(p *profiles.Profile, examples bool, earlier []Input) {
	r.spelling, r.location, r.region = spell(p, earlier), p.Location, p.Region()
	r.references = p.References()
	r.Profile = p.Substitute(func(ref profiles.Reference) string {
		embedded := tf.Embed(r.expressions[ref.Expression])
		switch {
		case examples && ref.Example != "":
			return ref.Example
		case ref.Key != "location":
			return embedded
		case gke.IsZone(ref.Example):
			r.location, r.region = embedded, call(`join("-", slice(split("-", %s), 0, 2))`, embedded)
		default:
			r.location, r.region = embedded, embedded
		}
		return ref.Example
	})
}

// call embeds a call of a function, with the text's expression in place of each %[1]s.
func call(format, text string) string { return tf.Embed(fmt.Sprintf(format, tf.Source(text))) }

// shortName returns the name of a resource that may be given by a reference to its id or its link.
func shortName(text string) string {
	if tf.IsEmbedded(text) {
		return call("basename(%s)", text)
	}
	return text
}

// standsForProject tells a registry that is a whole project from a repository, by its example or by what it refers to.
func (r *root) standsForProject(registry string) bool {
	for _, ref := range r.references {
		if tf.Embed(r.expressions[ref.Expression]) == registry && strings.HasPrefix(ref.Key, "nodes.registries.") {
			named := strings.HasSuffix(ref.Expression, "project") || strings.HasSuffix(ref.Expression, "project_id")
			return gke.IsProject(ref.Example) || ref.Example == "" && named
		}
	}
	return gke.IsProject(registry)
}

// adviseOnExpressionsInText points out values of extra that look like references, and are written as text.
func (r *root) adviseOnExpressionsInText(settings []provider.Setting) {
	for _, s := range settings {
		if form := tf.AsReference(s.Text); form != "" {
			r.advise(s.Origin, profileAdvice, diag.Quote(s.Text)+" is written as text", "for the value of the expression, write "+form)
		}
		r.adviseOnExpressionsInText(s.Inside)
	}
}

// refuseFalseBesideUnknownSubnet speaks for a rule that cannot see whether a reference is known while planning.
func (r *root) refuseFalseBesideUnknownSubnet(cluster provider.Setting) {
	const rule, flagPath = "private-endpoint-false-with-subnetwork", "private_cluster_config.enable_private_endpoint"
	subnet, _ := cluster.Find("private_cluster_config.private_endpoint_subnetwork")
	flag, _ := cluster.Find(flagPath)
	if subnet.Unknown && r.ControlPlane.SubnetCIDR == "" && r.Accept[rule] == "" && (flag.Text == "false" || flag.Unknown) {
		r.problems = append(r.problems, r.ProblemAt("extra."+flagPath, rule,
			`the endpoint's subnet is a reference, and with enable_private_endpoint false an apply that also creates it fails with "inconsistent final plan"`,
			"remove it: control_plane.access sets it"+orAccept(rule)))
	}
}
