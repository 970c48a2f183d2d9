# Grafana

import_id "grafana_dashboard" {
  ids      = [join(":", compact([org_id, jsondecode(config_json).uid]))]
  verified = "ran"
}

import_id "grafana_data_source" {
  ids           = [trimprefix("${coalesce(org_id, "")}:${uid}", ":")]
  look_up       = { name = name, org_id = coalesce(org_id, "") } # "" is the provider's organisation
  verified      = "docs"
  second_create = "fails"
}

import_id "grafana_folder" {
  ids           = [trimprefix("${coalesce(org_id, "")}:${uid}", ":")]
  verified      = "ran"
  second_create = "fails"
}
