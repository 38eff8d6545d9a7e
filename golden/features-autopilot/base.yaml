project: example-service
location: europe-west4
