module "dns" {
  source  = "./modules/txt"
  records = { "it's \"new\" $(true)\n" = "_dmarc", kept = "kept" }
}
