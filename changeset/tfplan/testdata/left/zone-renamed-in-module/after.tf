module "lab" {
  source  = "./modules/zone"
  name    = "lab.example.com"
  records = { www = { type = "A", records = ["192.0.2.1"] } }
}
