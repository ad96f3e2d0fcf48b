resource "aws_route53_zone" "lab" {
  name = "lab.example.com"
}

module "records" {
  source     = "./modules/records"
  zone_name  = "lab.example.com"
  records    = { www = { type = "A", records = ["192.0.2.1"] } }
  depends_on = [aws_route53_zone.lab]
}
