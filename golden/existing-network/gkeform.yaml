# Autopilot in a Shared VPC, with its endpoint in a subnet of its own.
name: x
project: example-service
location: europe-west4
mode: autopilot
zones: [europe-west4-a, europe-west4-c]
network:
  host_project: example-host
  name: shared
  subnet: nodes
  pods_range: pods
control_plane:
  access: private
  subnet: endpoints
  authorized_networks: [10.0.0.0/8]
encryption:
  secrets_key: projects/example-keys/locations/europe-west4/keyRings/gke/cryptoKeys/secrets
