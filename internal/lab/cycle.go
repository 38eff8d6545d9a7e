package lab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/profiles"
)

// Cycle proves the workspace's output for a profile: it applies, plans empty and
// destroys, and the server received what the profile promises.
func (w *Workspace) Cycle(p *profiles.Profile) {
	w.t.Helper()
	w.Launch(p)
	w.Destroy()
	s := w.Server
	left := s.Leftovers()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(left) > 0 || len(s.gke.clusters) > 0 {
		w.t.Errorf("destroy left %d clusters and %v", len(s.gke.clusters), left)
	}
	if !s.enabled(p.Project, gkeService) {
		w.t.Error("destroy switched the GKE API off")
	}
}

// Launch is the first half of Cycle: it leaves the cluster running.
func (w *Workspace) Launch(p *profiles.Profile) {
	w.t.Helper()
	s := w.Server
	s.Seed(p)
	requests := 0
	s.locked(func() {
		s.gke.started = nil
		s.gke.onCreate = func() {
			requests++
			for _, missing := range s.missingBefore(p) {
				w.t.Errorf("the cluster was requested before %s", missing)
			}
		}
	})
	w.Apply()
	s.locked(func() {
		s.gke.onCreate = nil
		if requests != 1 {
			w.t.Errorf("the cluster was requested %d times", requests)
		}
		if len(s.gke.started) != len(p.Pools)+1 {
			w.t.Errorf("the pools started were %v, want the first one and %d more", s.gke.started, len(p.Pools))
		}
		for _, pool := range s.gke.started {
			want := p.Nodes.ServiceAccount
			if own, ok := p.Pools[pool.name]; ok {
				want = own.ServiceAccount
			}
			if !s.runsAs(p, pool.account, want) {
				w.t.Errorf("the pool %s ran as %s, want %s", pool.name, pool.account, want)
			}
		}
	})
}

func (s *Server) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

// runsAs reports whether account is the one wanted. A created one must be the
// project's and hold the node role.
func (s *Server) runsAs(p *profiles.Profile, account, want string) bool {
	if want != profiles.CreateAccount {
		return account == want
	}
	return strings.HasSuffix(account, "@"+p.Project+".iam.gserviceaccount.com") &&
		s.granted("projects/"+p.Project, "roles/container.defaultNodeServiceAccount", "serviceAccount:"+account)
}

// missingBefore lists the APIs and grants that the profile needs and the server does not hold yet.
func (s *Server) missingBefore(p *profiles.Profile) []string {
	var missing []string
	api := func(project, service string) {
		if !s.enabled(project, service+".googleapis.com") {
			missing = append(missing, fmt.Sprintf("%s was enabled in %s", service, project))
		}
	}
	grant := func(resource, role, member string) {
		if !s.granted(resource, role, member) {
			missing = append(missing, fmt.Sprintf("%s had %s on %s", member, role, resource))
		}
	}
	api(p.Project, "compute")
	api(p.Project, "container")
	if key := p.Encryption.SecretsKey; key != "" {
		api(p.Project, "cloudkms")
		grant(key, keyRole, gkeAgent(p.Project))
	}
	if host := p.Network.HostProject; host != "" {
		api(host, "container")
		grant("projects/"+host, "roles/container.hostServiceAgentUser", gkeAgent(p.Project))
		for _, name := range slices.DeleteFunc([]string{p.Network.Subnet, p.ControlPlane.Subnet}, func(name string) bool { return name == "" }) {
			subnet := fmt.Sprintf("projects/%s/regions/%s/subnetworks/%s", host, p.Region(), name)
			grant(subnet, "roles/compute.networkUser", gkeAgent(p.Project))
			grant(subnet, "roles/compute.networkUser", apisAgent(p.Project))
		}
	}
	return missing
}
