module "new" {
  source = "./modules/site"
  ttl    = 60
}

moved {
  from = module.old
  to   = module.new
}
