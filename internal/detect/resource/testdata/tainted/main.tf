
variable "generation" { default = 1 }
resource "null_resource" "server" {
  triggers = { generation = var.generation }
  lifecycle { create_before_destroy = true }
  provisioner "local-exec" { command = "test ! -e broken" }
}
resource "terraform_data" "cache" { input = "cache" }
