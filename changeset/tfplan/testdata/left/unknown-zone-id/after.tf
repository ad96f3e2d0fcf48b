resource "terraform_data" "setup" {
  input = 2
}

data "aws_route53_zone" "main" {
  name       = "example.com"
  depends_on = [terraform_data.setup]
}

resource "aws_route53_record" "www" {
  zone_id = data.aws_route53_zone.main.zone_id
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
