package lab

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/api/cloudbilling/v1"
	crm "google.golang.org/api/cloudresourcemanager/v1"
	"google.golang.org/api/serviceusage/v1"
)

func (s *Server) routeServices() {
	handle(s, "GET /crm/v1/projects/*", s.getProject)
	handle(s, "GET /billing/v1/projects/*/billingInfo", func(r request) (*cloudbilling.ProjectBillingInfo, error) {
		id := s.projectID(r.args[0])
		return &cloudbilling.ProjectBillingInfo{
			Name: "projects/" + id + "/billingInfo", ProjectId: id,
			BillingAccountName: "billingAccounts/000000-000000-000000", BillingEnabled: true,
		}, nil
	})
	handle(s, "GET /usage/v1/projects/*/services", s.listServices)
	handle(s, "POST /usage/v1/projects/*/services:batchEnable", func(r request) (*serviceusage.Operation, error) {
		batch, err := decode[serviceusage.BatchEnableServicesRequest](r)
		if err != nil {
			return nil, err
		}
		return s.enableAPIs(r.args[0], batch.ServiceIds...), nil
	})
	// The provider uses this form for a batch of one (U).
	handle(s, "POST /usage/v1/projects/*/services/*:enable", func(r request) (*serviceusage.Operation, error) {
		return s.enableAPIs(r.args[0], r.args[1]), nil
	})
}

// numberOf returns the number of a project given by id or by number.
func (s *Server) numberOf(project string) string {
	if _, err := strconv.ParseUint(project, 10, 64); err == nil {
		return project
	}
	number := ProjectNumber(project)
	s.cloud.projects[number] = project
	return number
}

// projectID returns the id of a project given by id or by number, or "" for an unknown number.
func (s *Server) projectID(project string) string { return s.cloud.projects[s.numberOf(project)] }

func (s *Server) getProject(r request) (*crm.Project, error) {
	id := s.projectID(r.args[0])
	if id == "" {
		// A project that does not exist looks like one that the caller may not see (U).
		return nil, refuse(http.StatusForbidden, "The caller does not have permission")
	}
	number, err := strconv.ParseInt(ProjectNumber(id), 10, 64)
	return &crm.Project{ProjectId: id, Name: id, ProjectNumber: number, LifecycleState: "ACTIVE"}, err
}

func (s *Server) listServices(r request) (*serviceusage.ListServicesResponse, error) {
	if r.URL.Query().Get("filter") != "state:ENABLED" {
		return nil, errLacking
	}
	number := s.numberOf(r.args[0])
	list := &serviceusage.ListServicesResponse{}
	for _, service := range slices.Sorted(maps.Keys(s.cloud.services[number])) {
		// Names carry the project's number, not its id (U).
		list.Services = append(list.Services, &serviceusage.GoogleApiServiceusageV1Service{
			Name: "projects/" + number + "/services/" + service, Parent: "projects/" + number, State: "ENABLED",
		})
	}
	return list, nil
}

// serviceName spells "compute" and "compute.googleapis.com" alike.
func serviceName(service string) string {
	if strings.Contains(service, ".") {
		return service
	}
	return service + ".googleapis.com"
}

func (s *Server) enableAPIs(project string, services ...string) *serviceusage.Operation {
	number := s.numberOf(project)
	if s.cloud.services[number] == nil {
		s.cloud.services[number] = map[string]bool{}
	}
	for _, service := range services {
		s.cloud.services[number][serviceName(service)] = true
	}
	// Enabling an API enables those it depends on; GKE depends on Compute (U).
	if s.enabled(project, "container") {
		s.cloud.services[number][serviceName("compute")] = true
	}
	return &serviceusage.Operation{Name: "operations/enable", Done: true}
}

func (s *Server) enabled(project, service string) bool {
	return s.cloud.services[s.numberOf(project)][serviceName(service)]
}

// requireAPI refuses a call while its API is off in the project. The wording is
// Google's (U), with the service's name in place of its title.
func (s *Server) requireAPI(project, service string) error {
	if s.enabled(project, service) {
		return nil
	}
	return refuse(http.StatusForbidden, "%s API has not been used in project %s before or it is disabled.", serviceName(service), project)
}

// Enable turns APIs on in a project.
func (s *Server) Enable(project string, services ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.enableAPIs(project, services...)
}
