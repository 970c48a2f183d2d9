resource "terraform_data" "source" {
  input = { name = "a" }
}

resource "terraform_data" "user" {
  input = terraform_data.source.output.name
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.greet]
    }
  }
}

action "local_command" "greet" {
  config {
    command = "true"
  }
}
