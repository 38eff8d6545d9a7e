name    = "shop"
project = "example-dev"
zone    = "europe-west1-b"
pids    = 4096

labels    = { cost-centre = "retail" }
protected = false
max_pods  = 64
disk_gb   = 50
tags      = ["web", "internal"]

batch_machine = "n2-standard-4"
batch_nodes   = 4
spot          = true

machine   = "e2-standard-4"
min_nodes = 3
max_nodes = 6
surge     = 2
