module "old" {
  source = "./modules/site"
  ttl    = 300
}
