resource "terraform_data" "setup" {
  input = 1
}

module "records" {
  source     = "./modules/records"
  zone_name  = "example.com"
  records    = { www = { type = "A", records = ["192.0.2.1"] } }
  depends_on = [terraform_data.setup]
}
