resource "terraform_data" "setup" {
  input = 2
}

resource "terraform_data" "new" {
  input = 1
}

moved {
  from = terraform_data.old
  to   = terraform_data.new
}

resource "terraform_data" "host" {
  input = "new.example.net"
}

data "aws_route53_zone" "main" {
  zone_id    = "Z0000000EXAMPLE"
  depends_on = [terraform_data.setup]
}

resource "aws_route53_record" "new" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www.${data.aws_route53_zone.main.name}"
  type    = "CNAME"
  ttl     = 300
  records = [terraform_data.host.output]
}
