module "origin" {
  source = "./modules/host"
  name   = "origin"
}

resource "aws_route53_record" "www" {
  zone_id    = "Z0000000EXAMPLE"
  name       = "www"
  type       = "A"
  depends_on = [module.origin]
  alias {
    name                   = "origin.example.com"
    zone_id                = "Z0000000EXAMPLE"
    evaluate_target_health = false
  }
}
