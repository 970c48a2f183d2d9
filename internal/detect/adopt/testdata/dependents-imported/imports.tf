import {
  to = postgresql_role.absent
  id = "absent"
}
import {
  to = module.team["red"].postgresql_role.this
  id = "red"
}
