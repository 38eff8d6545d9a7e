package lab

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"
	"google.golang.org/api/container/v1"
	"gopkg.in/yaml.v3"
)

// rawMessage keeps every field as it was recorded. Google's Go types would drop the false ones.
type rawMessage map[string]json.RawMessage

// recording is a cluster that is served as it was recorded, and cannot be changed.
type recording struct {
	*container.Cluster
	answer rawMessage
	pools  []json.RawMessage // in the order of NodePools
}

// ServeRecorded starts to answer for the cluster that describe printed, as JSON or YAML.
func (s *Server) ServeRecorded(describe []byte) {
	s.t.Helper()
	c, err := readRecording(describe)
	must(s.t, err)
	_, rest, _ := strings.Cut(c.SelfLink, "/projects/")
	project, _, _ := strings.Cut(rest, "/")
	get := "GET /container/v1/" + clusterPath(project, cmp.Or(c.Location, c.Zone), c.Name)

	s.mu.Lock()
	defer s.mu.Unlock()
	others := s.routes // the first match answers, so these go last
	s.routes = nil
	handle(s, get, func(request) (rawMessage, error) { return c.answer, nil })
	handle(s, get+"/nodePools", func(request) (map[string][]json.RawMessage, error) {
		return map[string][]json.RawMessage{"nodePools": c.pools}, nil
	})
	handle(s, get+"/nodePools/*", func(r request) (json.RawMessage, error) {
		if i := slices.IndexFunc(c.NodePools, func(p *container.NodePool) bool { return p.Name == r.args[0] }); i >= 0 {
			return c.pools[i], nil
		}
		return nil, refuse(http.StatusNotFound, "Not found: node pool %q not found.", r.args[0])
	})
	s.routes = append(s.routes, others...)
	s.gke.recordedGroups = append(s.gke.recordedGroups, c.groups()...)
}

func readRecording(describe []byte) (*recording, error) {
	if !json.Valid(describe) {
		var tree any
		err := yaml.Unmarshal(describe, &tree)
		if err != nil {
			return nil, err
		}
		if describe, err = json.Marshal(tree); err != nil {
			return nil, err
		}
	}
	c := &recording{}
	var pools struct{ NodePools []json.RawMessage }
	if err := errors.Join(json.Unmarshal(describe, &c.Cluster), json.Unmarshal(describe, &c.answer), json.Unmarshal(describe, &pools)); err != nil {
		return nil, err
	}
	if c.Cluster == nil || c.Name == "" || c.SelfLink == "" || c.NetworkConfig == nil {
		return nil, errors.New("the recording is not one whole cluster: it lacks name, selfLink or networkConfig")
	}
	c.pools = pools.NodePools
	return c, c.addNewerFields()
}

// addNewerFields gives an old recording the fields that its own now mirror (R, from
// newer recordings). The provider reads only the newer ones (P).
func (c *recording) addNewerFields() error {
	if c.ControlPlaneEndpointsConfig != nil {
		return nil
	}
	private := ensure(&c.PrivateClusterConfig)
	ip := &container.IPEndpointsConfig{
		Enabled:                   true,
		EnablePublicEndpoint:      !private.EnablePrivateEndpoint,
		GlobalAccess:              ensure(&private.MasterGlobalAccessConfig).Enabled,
		AuthorizedNetworksConfig:  ensure(&c.MasterAuthorizedNetworksConfig),
		PrivateEndpoint:           private.PrivateEndpoint,
		PrivateEndpointSubnetwork: private.PrivateEndpointSubnetwork,
		ForceSendFields:           []string{"EnablePublicEndpoint"},
	}
	if ip.EnablePublicEndpoint {
		ip.PublicEndpoint = cmp.Or(private.PublicEndpoint, c.Endpoint)
	}
	var err error
	c.answer["controlPlaneEndpointsConfig"], err = json.Marshal(container.ControlPlaneEndpointsConfig{
		DnsEndpointConfig: &container.DNSEndpointConfig{ForceSendFields: []string{"AllowExternalTraffic"}},
		IpEndpointsConfig: ip,
	})
	if err != nil || !private.EnablePrivateNodes {
		return err
	}
	network := rawMessage{}
	if err := json.Unmarshal(c.answer["networkConfig"], &network); err != nil {
		return err
	}
	network["defaultEnablePrivateNodes"] = json.RawMessage("true")
	c.answer["networkConfig"], err = json.Marshal(network)
	return err
}

// groups returns the instance groups that the pools name. A recording lacks their
// sizes, so each has its pool's first. Autopilot's are not visible in Compute (P).
func (c *recording) groups() (groups []*compute.InstanceGroupManager) {
	if c.Autopilot != nil && c.Autopilot.Enabled {
		return nil
	}
	for _, pool := range c.NodePools {
		for _, url := range pool.InstanceGroupUrls {
			groups = append(groups, groupManager(url, pool.InitialNodeCount))
		}
	}
	return groups
}
