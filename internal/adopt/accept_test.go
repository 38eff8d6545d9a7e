package adopt

import (
	"strings"
	"testing"
)

func TestAcceptsAConstraintByItsFullName(t *testing.T) {
	var d draft
	d.cluster.text("name", "shop")
	d.cluster.text("project", "example-dev")
	d.cluster.text("location", "europe-west1")
	d.cluster.text("mode", "standard")
	d.last.text("extra.authenticator_groups_config.security_group", "admins@example.com")
	result, err := d.finish("it had it", "")
	if want := "accept:\n  value-not-allowed/security-group-name: it had it\n"; err != nil || !strings.HasSuffix(string(result.Profile), want) {
		t.Errorf("got %v:\n%s", err, result.Profile)
	}
}
