locals {
  team    = "web"
  bastion = "203.0.113.7"
  scope   = "https://www.googleapis.com/auth/cloud-platform"
}

resource "google_project_service" "own" {
  for_each           = toset(["compute", "container", "iam"])
  project            = "example-dev"
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

resource "google_compute_network" "main" {
  name                    = "main"
  project                 = "example-dev"
  auto_create_subnetworks = false

  depends_on = [google_project_service.own]
}

resource "google_compute_subnetwork" "gke" {
  name                     = "gke"
  project                  = "example-dev"
  region                   = "europe-west1"
  network                  = google_compute_network.main.id
  ip_cidr_range            = "10.0.0.0/20"
  private_ip_google_access = true

  secondary_ip_range {
    range_name    = "pods"
    ip_cidr_range = "10.4.0.0/14"
  }

  lifecycle {
    ignore_changes = [secondary_ip_range]
  }
}

resource "google_compute_subnetwork" "endpoint" {
  name          = "endpoint"
  project       = "example-dev"
  region        = "europe-west1"
  network       = google_compute_network.main.id
  ip_cidr_range = "10.1.0.0/28"
}

resource "google_service_account" "own" {
  account_id = "own-nodes"
  project    = "example-dev"

  depends_on = [google_project_service.own]
}
