package lab

import (
	"strconv"

	crm "google.golang.org/api/cloudresourcemanager/v1"
	"google.golang.org/api/storage/v1"
)

// routeBuckets serves Cloud Storage buckets, which are always empty. All (U).
func (s *Server) routeBuckets() {
	const route = " /storage/v1/b"
	find := func(r request) (*storage.Bucket, error) { return findCompute(s.cloud.buckets, r.args[0]) }
	handle(s, "POST"+route, func(r request) (*storage.Bucket, error) {
		project := r.URL.Query().Get("project")
		if err := s.requireAPI(project, "storage"); err != nil {
			return nil, err
		}
		bucket, err := decode[storage.Bucket](r)
		if err != nil {
			return nil, err
		}
		bucket.Id = bucket.Name
		fallback(&bucket.StorageClass, "STANDARD")
		if bucket.ProjectNumber, err = strconv.ParseUint(s.numberOf(project), 10, 64); err != nil {
			return nil, err
		}
		return bucket, insert(s.cloud.buckets, bucket.Name, bucket)
	})
	handle(s, "GET"+route+"/*", find)
	handle(s, "DELETE"+route+"/*", func(r request) (struct{}, error) { return struct{}{}, remove(s.cloud.buckets, r.args[0]) })
	handle(s, "GET"+route+"/*/o", func(request) (*storage.Objects, error) { return &storage.Objects{}, nil })
	for _, path := range []string{"/*/anywhereCaches", "/*/anywhereCaches/"} {
		handle(s, "GET"+route+path, func(request) (*storage.AnywhereCaches, error) { return &storage.AnywhereCaches{}, nil })
	}
	handle(s, "GET"+route+"/*/iam", func(r request) (*crm.Policy, error) {
		_, err := find(r)
		return s.iamPolicy("buckets/" + r.args[0]), err
	})
	handle(s, "PUT"+route+"/*/iam", func(r request) (*crm.Policy, error) {
		if _, err := find(r); err != nil {
			return nil, err
		}
		policy, err := decode[crm.Policy](r)
		if err != nil {
			return nil, err
		}
		return s.setIAMPolicy("buckets/"+r.args[0], policy)
	})
}
