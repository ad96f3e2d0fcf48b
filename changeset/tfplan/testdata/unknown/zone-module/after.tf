module "lab" {
  source  = "./modules/zone"
  name    = "lab.example.com"
  records = { www = { type = "A", records = ["192.0.2.1"] } }
}

resource "aws_route53_record" "lab" {
  zone_id = "Z0000000EXAMPLE"
  name    = "lab"
  type    = "NS"
  ttl     = 300
  records = module.lab.name_servers
}
