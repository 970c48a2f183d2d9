resource "terraform_data" "pending" { input = "pending" }
