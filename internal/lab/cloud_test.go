package lab

import (
	"fmt"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/gkeform/gkeform/profiles"
)

// wantAnswer makes a call such as "GET /path", and checks the status and a part of the answer.
func wantAnswer(t *testing.T, s *Server, call, body string, status int, part string) {
	t.Helper()
	method, path, _ := strings.Cut(call, " ")
	got := httptest.NewRecorder()
	s.ServeHTTP(got, httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader(body)))
	if got.Code != status || !strings.Contains(got.Body.String(), part) {
		t.Errorf("%s %s\ngot  %d %swant %d with %q", call, body, got.Code, got.Body, status, part)
	}
}

func wantLeftovers(t *testing.T, s *Server, want ...string) {
	t.Helper()
	if got := s.Leftovers(); !slices.Equal(got, want) {
		t.Errorf("leftovers are %q, want %q", got, want)
	}
}

func TestComputeRefusals(t *testing.T) {
	s := NewServer(t)
	const (
		vpc      = "projects/p/global/networks/vpc"
		networks = " /compute/v1/projects/p/global/networks"
		subnets  = " /compute/v1/projects/p/regions/r/subnetworks"
		routers  = " /compute/v1/projects/p/regions/r/routers"
		pods     = `{"rangeName":"pods","ipCidrRange":"10.4.0.0/14"}`
		more     = `{"rangeName":"more","ipCidrRange":"10.8.0.0/20"}`
	)
	subnet := func(name, cidr, ranges string) string {
		return fmt.Sprintf(`{"name":%q,"network":%q,"ipCidrRange":%q,"secondaryIpRanges":[%s]}`, name, vpc, cidr, ranges)
	}
	patch := func(ranges string) string {
		return fmt.Sprintf(`{"fingerprint":%q,"secondaryIpRanges":[%s]}`, s.subnet("projects/p/regions/r/subnetworks/a").Fingerprint, ranges)
	}
	wantAnswer(t, s, "POST"+networks, `{"name":"vpc"}`, 403, "compute.googleapis.com API has not been used")
	wantAnswer(t, s, "POST /usage/v1/projects/p/services:batchEnable", `{"serviceIds":["container.googleapis.com"]}`, 200, `"done":true`)
	wantAnswer(t, s, "POST"+subnets, subnet("a", "10.0.0.0/20", pods), 404, vpc)
	wantAnswer(t, s, "POST"+networks, `{"name":"Vpc"}`, 400, "regex")
	wantAnswer(t, s, "POST"+networks, `{"name":"vpc"}`, 200, "DONE")
	wantAnswer(t, s, "POST"+networks, `{"name":"vpc"}`, 409, "already exists")
	wantAnswer(t, s, "POST"+subnets, subnet("a", "10.0.0.1/20", ""), 400, "CIDR")
	wantAnswer(t, s, "POST"+subnets, subnet("a", "10.5.0.0/20", pods), 400, "conflicts")
	wantAnswer(t, s, "POST"+subnets, subnet("a", "10.0.0.0/20", pods), 200, "DONE")
	wantAnswer(t, s, "POST"+subnets, subnet("b", "10.7.0.0/28", ""), 400, "conflicts")

	wantAnswer(t, s, "PATCH"+subnets+"/a", `{"secondaryIpRanges":[]}`, 412, "fingerprint")
	wantAnswer(t, s, "PATCH"+subnets+"/a", patch(more), 400, "add and remove")
	wantAnswer(t, s, "PATCH"+subnets+"/a", patch(`{"rangeName":"pods","ipCidrRange":"10.4.0.0/16"}`), 400, "cannot be modified")
	wantAnswer(t, s, "PATCH"+subnets+"/a", patch(pods+","+more), 200, "DONE")
	wantAnswer(t, s, "PATCH"+subnets+"/a", patch(more), 200, "DONE")
	wantAnswer(t, s, "GET"+subnets+"/a", "", 200, `"secondaryIpRanges":[{"ipCidrRange":"10.8.0.0/20","rangeName":"more"}]`)
	wantAnswer(t, s, "POST"+subnets+"/a/expandIpCidrRange", `{"ipCidrRange":"10.0.0.0/24"}`, 400, "superset")
	wantAnswer(t, s, "POST"+subnets+"/a/expandIpCidrRange", `{"ipCidrRange":"10.0.0.0/8"}`, 400, "conflicts")
	wantAnswer(t, s, "POST"+subnets+"/a/expandIpCidrRange", `{"ipCidrRange":"10.0.0.0/16"}`, 200, "DONE")

	wantAnswer(t, s, "POST"+routers, `{"name":"out","network":"`+vpc+`"}`, 200, "DONE")
	wantLeftovers(t, s, vpc, "projects/p/regions/r/routers/out", "projects/p/regions/r/subnetworks/a")
	wantAnswer(t, s, "DELETE"+networks+"/vpc", "", 400, "subnetworks/a")
	wantAnswer(t, s, "DELETE"+subnets+"/a", "", 200, "DONE")
	wantAnswer(t, s, "DELETE"+networks+"/vpc", "", 400, "routers/out")
	wantAnswer(t, s, "DELETE"+routers+"/out", "", 200, "DONE")
	wantAnswer(t, s, "DELETE"+networks+"/vpc", "", 200, "DONE")
	wantLeftovers(t, s)
}

func TestIAMRefusals(t *testing.T) {
	s := NewServer(t)
	const create, nodes = "POST /iam/v1/projects/p/serviceAccounts", "shop-nodes@p.iam.gserviceaccount.com"
	number := ProjectNumber("p")
	set := "POST /crm/v1/projects/" + number + ":setIamPolicy"
	grant := func(etag, email string) string {
		return fmt.Sprintf(`{"policy":{"etag":%q,"bindings":[{"role":"roles/viewer","members":["serviceAccount:%s"]}]}}`, etag, email)
	}
	wantAnswer(t, s, create, `{"accountId":"shop-nodes"}`, 403, "iam.googleapis.com")
	s.Enable("p", "iam.googleapis.com")
	for _, id := range []string{"short", "1-nodes", "nodes-", strings.Repeat("a", 31)} {
		wantAnswer(t, s, create, `{"accountId":"`+id+`"}`, 400, "6 to 30")
	}
	wantAnswer(t, s, set, grant("", nodes), 400, "does not exist")
	wantAnswer(t, s, create, `{"accountId":"shop-nodes"}`, 200, nodes)
	wantAnswer(t, s, create, `{"accountId":"shop-nodes"}`, 409, "already exists")

	agents := []string{"service-" + number + "@container-engine-robot.iam.gserviceaccount.com", number + "@cloudservices.gserviceaccount.com"}
	for _, agent := range agents {
		wantAnswer(t, s, set, grant("", agent), 400, "does not exist")
	}
	s.Enable("p", "container.googleapis.com")
	for _, agent := range agents {
		wantAnswer(t, s, set, grant("", agent), 200, agent)
	}
	wantAnswer(t, s, set, grant("", number+"-compute@developer.gserviceaccount.com"), 400, "does not exist")
	wantAnswer(t, s, set, grant("ACAB", nodes), 409, "concurrent")
	wantAnswer(t, s, set, grant("", nodes), 200, nodes)
	if !s.Granted("projects/p", "roles/viewer", "serviceAccount:"+nodes) || s.Granted("projects/p", "roles/owner", "serviceAccount:"+nodes) {
		t.Error("want roles/viewer granted, and no other")
	}
	wantAnswer(t, s, "GET /kms/v1/projects/p/locations/r/keyRings/a/cryptoKeys/b:getIamPolicy", "", 404, "not found")
	wantAnswer(t, s, "POST /compute/v1/projects/p/regions/r/subnetworks/a/setIamPolicy", grant("", nodes), 404, "not found")
	wantLeftovers(t, s, "projects/p grants roles/viewer to serviceAccount:"+nodes, nodes)
}

func TestSeedAvoidsTheProfilesRanges(t *testing.T) {
	s := NewServer(t)
	p := &profiles.Profile{
		Project: "p", Location: "europe-west1-b",
		Network: profiles.Network{HostProject: "host", Name: "vpc", Subnet: "nodes", PodsRange: "pods", ServicesCIDR: "10.176.0.0/20"},
		Pools:   map[string]profiles.Pool{"a": {ServiceAccount: "pool-a@p.iam.gserviceaccount.com"}},
	}
	s.Seed(p)
	p.Network.PodsRange = "more"
	s.Seed(p)
	cidrs := subnetCIDRs(s.subnet("projects/host/regions/europe-west1/subnetworks/nodes"))
	if len(cidrs) != 3 || slices.ContainsFunc(cidrs, func(cidr string) bool {
		return netip.MustParsePrefix(cidr).Overlaps(netip.MustParsePrefix(p.Network.ServicesCIDR))
	}) {
		t.Errorf("ranges are %v, want three clear of %s", cidrs, p.Network.ServicesCIDR)
	}
	wantAnswer(t, s, "GET /iam/v1/projects/p/serviceAccounts/pool-a@p.iam.gserviceaccount.com", "", 200, "pool-a")
	wantLeftovers(t, s)
}
