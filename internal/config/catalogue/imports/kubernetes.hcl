# Helm and Kubernetes

import_id "helm_release" {
  ids           = ["${namespace}/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "kubernetes_config_map" {
  ids           = ["${metadata[0].namespace}/${metadata[0].name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "kubernetes_config_map_v1" {
  ids           = ["${metadata[0].namespace}/${metadata[0].name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "kubernetes_namespace" {
  ids           = ["${metadata[0].name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "kubernetes_namespace_v1" {
  ids           = ["${metadata[0].name}"]
  verified      = "docs"
  second_create = "fails"
}
