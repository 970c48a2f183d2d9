# PostgreSQL

import_id "postgresql_database" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "postgresql_extension" {
  ids      = ["${coalesce(database, provider.database)}.${name}"]
  verified = "ran"
}

import_id "postgresql_grant" {
  no_importer   = true
  second_create = "takes_over"
}

import_id "postgresql_role" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "postgresql_schema" {
  ids           = ["${coalesce(database, provider.database)}.${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "postgresql_default_privileges" {
  also        = ["postgresql_grant_role"]
  no_importer = true
}
