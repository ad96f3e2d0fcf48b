module "origin" {
  source = "./modules/host"
  name   = "origin.example.com"
}

module "front" {
  source   = "./modules/front"
  for_each = toset(["www", "shop"])
  name     = each.key
  target   = module.origin.name
}
