# Google Cloud

import_id "google_bigquery_dataset" {
  ids           = [join("/", compact([project, dataset_id]))]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_compute_network" {
  ids           = [join("/", compact([project, name]))]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_project" {
  ids           = ["${project_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_service_account" {
  ids = [
    "projects/${coalesce(project, provider.project)}/serviceAccounts/${account_id}@${coalesce(project, provider.project)}.iam.gserviceaccount.com",
  ]
  verified      = "docs"
  second_create = "fails"
}
