from span_aste_allennlp.cli import main

main()
