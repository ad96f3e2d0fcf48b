module "dns" {
  source  = "./modules/txt"
  records = { old = "_dmarc", kept = "kept" }
}
