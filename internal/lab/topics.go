package lab

import (
	"net/http"

	"google.golang.org/api/pubsub/v1"
)

// routeTopics serves Pub/Sub topics. All (U).
func (s *Server) routeTopics() {
	const route = " /pubsub/v1/projects/*/topics/*"
	name := func(r request) string { return "projects/" + r.args[0] + "/topics/" + r.args[1] }
	handle(s, "PUT"+route, func(r request) (*pubsub.Topic, error) {
		if err := s.requireAPI(r.args[0], "pubsub"); err != nil {
			return nil, err
		}
		topic, err := decode[pubsub.Topic](r)
		if err != nil {
			return nil, err
		}
		topic.Name = name(r)
		return topic, insert(s.cloud.topics, topic.Name, topic)
	})
	handle(s, "GET"+route, func(r request) (*pubsub.Topic, error) { return findCompute(s.cloud.topics, name(r)) })
	handle(s, "DELETE"+route, func(r request) (*pubsub.Empty, error) { return &pubsub.Empty{}, remove(s.cloud.topics, name(r)) })
}

func insert[T any](all map[string]*T, name string, resource *T) error {
	if all[name] != nil {
		return refuse(http.StatusConflict, "The resource '%s' already exists", name)
	}
	all[name] = resource
	return nil
}

func remove[T any](all map[string]*T, name string) error {
	_, err := findCompute(all, name)
	delete(all, name)
	return err
}
