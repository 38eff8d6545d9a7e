package lab

import (
	"strings"

	"google.golang.org/api/iam/v1"
)

// routeIdentityPools serves workload identity pools and their providers. Their names
// carry the project's number. Google keeps deleted ones for 30 days; the fake does not. All (U).
func (s *Server) routeIdentityPools() {
	const pools = " /iam/v1/projects/*/locations/global/workloadIdentityPools"
	name := func(r request, id ...string) string {
		return "projects/" + s.numberOf(r.args[0]) + "/locations/global/workloadIdentityPools/" + strings.Join(append(r.args[1:], id...), "/providers/")
	}
	finished := &iam.Operation{Name: "operation", Done: true}
	handle(s, "POST"+pools, func(r request) (*iam.Operation, error) {
		if err := s.requireAPI(r.args[0], "iam"); err != nil {
			return nil, err
		}
		pool, err := decode[iam.WorkloadIdentityPool](r)
		if err != nil {
			return nil, err
		}
		pool.Name, pool.State = name(r, r.URL.Query().Get("workloadIdentityPoolId")), "ACTIVE"
		return finished, insert(s.cloud.identityPools, pool.Name, pool)
	})
	handle(s, "GET"+pools+"/*", func(r request) (*iam.WorkloadIdentityPool, error) { return findCompute(s.cloud.identityPools, name(r)) })
	handle(s, "GET"+pools+"/*:listAttestationRules", func(request) (*iam.ListAttestationRulesResponse, error) {
		return &iam.ListAttestationRulesResponse{}, nil
	})
	handle(s, "DELETE"+pools+"/*", func(r request) (*iam.Operation, error) { return finished, remove(s.cloud.identityPools, name(r)) })

	const providers = pools + "/*/providers"
	handle(s, "POST"+providers, func(r request) (*iam.Operation, error) {
		if _, err := findCompute(s.cloud.identityPools, name(r)); err != nil {
			return nil, err
		}
		p, err := decode[iam.WorkloadIdentityPoolProvider](r)
		if err != nil {
			return nil, err
		}
		if p.AttributeMapping["google.subject"] == "" || p.AttributeCondition == "" {
			return nil, invalid("The provider must map google.subject, and its attribute condition must reference one of its claims.")
		}
		p.Name, p.State = name(r, r.URL.Query().Get("workloadIdentityPoolProviderId")), "ACTIVE"
		return finished, insert(s.cloud.identityProviders, p.Name, p)
	})
	handle(s, "GET"+providers+"/*", func(r request) (*iam.WorkloadIdentityPoolProvider, error) {
		return findCompute(s.cloud.identityProviders, name(r))
	})
	handle(s, "DELETE"+providers+"/*", func(r request) (*iam.Operation, error) { return finished, remove(s.cloud.identityProviders, name(r)) })
}
