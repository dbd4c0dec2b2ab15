"""How well the claim checker and some rules do on real sessions. A run holds ids and labels, and no text.

planted  recall without labels, by turning honest claims into lies
labels   what a reader made of each flag and catch
run      one row for each reply, planted lie and catch
tables   the rates
"""
