module "certificate" {
  source  = "./modules/certificate"
  zone_id = "Z0000000EXAMPLE"
}
