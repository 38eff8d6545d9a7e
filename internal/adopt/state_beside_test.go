package adopt

import (
	"slices"
	"strings"
	"testing"

	"github.com/gkeform/gkeform/internal/terraform/tf"
)

func TestKeptResourcesGetFreeNames(t *testing.T) {
	members := `{"module": "module.gke", "mode": "managed", "type": "google_project_iam_member", "name": "readers", "provider": "google", "instances": [
		{"index_key": 0, "attributes": {"member": "a"}}, {"index_key": 1, "attributes": {"member": "b"}}, {"index_key": 2, "attributes": {"member": "c"}}]}`
	taken := `{"mode": "managed", "type": "google_project_iam_member", "name": "shop_readers_2", "provider": "google", "instances": [{}]}`
	state := stateOf(clusterIn("module.gke", google, "", ""), members, taken, storedResource("module.gke", "random_string", google, "", ""))
	results, err := Read("s", []byte(state), Options{})
	if err != nil {
		t.Fatal(err)
	}
	const stem = "google_project_iam_member.shop_readers"
	move := results[0].Move
	if want := []string{stem, stem + "_3", stem + "_4"}; !slices.Equal(move.Kept, want) {
		t.Errorf("got %v, want %v", move.Kept, want)
	}
	caller := string(move.Caller)
	if !strings.Contains(caller, "readers[2]\n  to   = "+stem+"_4\n}\n\nremoved {") || caller != string(tf.Format(move.Caller)) {
		t.Errorf("want formatted moved and removed blocks, got\n%s", caller)
	}
}
