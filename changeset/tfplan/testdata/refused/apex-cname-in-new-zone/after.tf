module "lab" {
  source  = "./modules/zone"
  name    = "lab.example.com"
  records = { "@" = { type = "CNAME", records = ["www.example.net"] } }
}
