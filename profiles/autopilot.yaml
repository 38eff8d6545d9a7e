# Autopilot in a new network: Google runs the nodes, and you pay for Pods.
name: shop
project: example-dev
location: europe-west1 # Autopilot needs a region
mode: autopilot
