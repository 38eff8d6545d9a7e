package lab

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const oldRecording = `name: old
location: europe-west1-b
selfLink: https://container.googleapis.com/v1/projects/example-dev/zones/europe-west1-b/clusters/old
networkConfig: {network: projects/example-dev/global/networks/default}
satisfiesPzs: false
privateClusterConfig: {enablePrivateNodes: true, enablePrivateEndpoint: true, masterGlobalAccessConfig: {enabled: true}}
masterAuthorizedNetworksConfig: {enabled: true, cidrBlocks: [{cidrBlock: 10.0.0.0/8}]}
nodePools:
- name: web
  initialNodeCount: 2
  instanceGroupUrls: [https://www.googleapis.com/compute/v1/projects/example-dev/zones/europe-west1-b/instanceGroupManagers/gke-old-web-1a2b-grp]
`

func TestRecordingIsServed(t *testing.T) {
	s := NewServer(t)
	s.ServeRecorded([]byte(oldRecording))
	s.ServeRecorded([]byte(`{"name": "new", "location": "europe-west1-b", "selfLink": "/projects/example-dev/", "networkConfig": {},
		"controlPlaneEndpointsConfig": {"ipEndpointsConfig": {"enabled": false}}}`))
	const clusters, zones = "/container/v1/projects/example-dev/locations/europe-west1-b/clusters/", "/compute/v1/projects/example-dev/zones/"
	for _, c := range [][2]string{
		{clusters + "old", `"satisfiesPzs":false`},
		{clusters + "old", `"defaultEnablePrivateNodes":true`},
		{clusters + "old", `"ipEndpointsConfig":{"authorizedNetworksConfig":{"cidrBlocks":[{"cidrBlock":"10.0.0.0/8"}],"enabled":true},"enablePublicEndpoint":false,"enabled":true,"globalAccess":true}`},
		{clusters + "new", `"controlPlaneEndpointsConfig":{"ipEndpointsConfig":{"enabled":false}}`},
		{clusters + "old/nodePools", `{"nodePools":[{"initialNodeCount":2`},
		{clusters + "old/nodePools/web", `"name":"web"`},
		{clusters + "old/nodePools/other", `"code":404`},
		{zones + "europe-west1-b/instanceGroupManagers", `gke-old-web-1a2b-grp","targetSize":2`},
		{zones + "europe-west1-c/instanceGroupManagers", "{}"},
	} {
		answer := httptest.NewRecorder()
		s.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, c[0], nil))
		if got := answer.Body.String(); !strings.Contains(got, c[1]) {
			t.Errorf("%s answers %s, want it to hold %s", c[0], got, c[1])
		}
	}
}
