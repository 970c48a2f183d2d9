import {
  to = postgresql_role.billing
  id = "billing"
}
import {
  to = postgresql_database.billing
  id = "billing"
}
