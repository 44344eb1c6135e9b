# One record a dataset; the fields are those of textkin.corpus.records.DatasetRecord.
# The terms are those generally cited for each set. Confirm them with the publisher before passing a set on.

demo_tickets:
  title: Example tickets
  format: table
  bundled: examples/tickets.csv
  rows: 360
  classes: 6
  licence: MIT
  credit: Model-written and model-labelled for textkin
  caveat: The example tickets are model-written and model-labelled; scores on them are no benchmark.

bbc:
  title: BBC
  format: folders_zip
  files:
    - url: https://raw.githubusercontent.com/HichamSad/News-Categorizer-NeuralFH/edcb13afe38e29a5924cf318427e5120462b305b/bbc-fulltext.zip
      checksum: sha256:3b63088333102316c4780aff395f5eebd3cebfdb117691af7e8380905ccff8bd
  rows: 2225
  classes: 5
  terms: 10000
  licence: &bbc_licence Copyright BBC; offered for non-commercial research
  credit: &bbc_credit Greene and Cunningham (ICML 2006); third-party copy

bbcsport:
  title: BBCSport
  format: folders_zip
  files:
    - url: https://raw.githubusercontent.com/XingmingQu/SMU-Machine-Learning-7000/1516d2f248201581e1977d9e85d9422e81e0c871/bbcsport.zip
      checksum: sha256:5121c53673a22b60798557c509d7f32328bc21a854b6a967f7acc3170f45e36f
  rows: 737
  classes: 5
  terms: 4613
  licence: *bbc_licence
  credit: *bbc_credit

arxiv_abstracts3:
  title: arXiv abstracts, three categories
  format: table
  listings:
    url: https://raw.githubusercontent.com/dw-dengwei/daily-arXiv-ai-enhanced/b4c542b7d61bff39f8b999b45b43f62b2bb94f75/data
    index: arxiv-listings.sha256
    limits: {cs.CL: 1815, cs.GR: 1139, cs.IT: 1352}
    checksum: sha256:59c5604a752b246ded29ccf2ce6484ec6151d69f3adca19ec2fd510a53b44897
  rows: 4306
  classes: 3
  terms: 10000
  licence: CC0
  credit: arXiv metadata, with the categories that the authors chose
  caveat: arxiv_abstracts3 stands in for the paper's Abstract corpus; their scores cannot be compared.

reuters_r8_top4:
  title: Reuters R8, four largest classes
  format: labelled_lines
  files:
    - url: https://raw.githubusercontent.com/yao8839836/text_gcn/962223652e9bb164ac2d83cd09fc7b8845ce860b/data/R8/train.txt
      checksum: sha256:3ed60c905aaa95b96c3fc4afb6d14ad2e20106c59c5b9dda950dcb3075eecfbe
    - url: https://raw.githubusercontent.com/yao8839836/text_gcn/962223652e9bb164ac2d83cd09fc7b8845ce860b/data/R8/test.txt
      checksum: sha256:2ba368c42e6808bc3dc68b8f7879eb07a2810ed137f0b304e2213b689677e561
  keep_labels: [earn, acq, crude, trade]
  rows: 6915
  classes: 4
  terms: 2000
  licence: For research use
  credit: >-
    Reuters-21578 (labelled by Reuters and Carnegie Group, prepared by David Lewis); subset by Ana Cardoso-Cachopo;
    copy by Yao, Mao and Luo (2019)
  caveat: reuters_r8_top4 stands in for the paper's Reuters-10k; their scores cannot be compared.

# Runs only when `datasets` names it. The counts are the CGFN paper's.
reuters10k:
  title: Reuters-10k
  format: matrix
  files:
    - url: https://raw.githubusercontent.com/slim1017/VaDE/eca52b4b57e32a68f578de7a54eda5d39907b0fe/dataset/reuters10k/reuters10k.mat
      checksum: git:9931b049369f02abc5cf1aa7f9aede1cbcf166e4
  rows: 10000
  classes: 4
  licence: Derived from RCV1, whose text is subject to an agreement with NIST
  credit: Lewis et al. (2004); feature matrix from the VaDE repository

agnews:
  title: AG News
  format: labelled_lines
  files:
    - url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/agnewsdataraw-8000
      checksum: sha256:9a3ecfb3d5daef1cdef2fa1cc23d1f1c23784220116c39072d6d8422f5781c06
  rows: 8000
  classes: 4
  licence: &unstated None stated with this copy
  credit: Antonio Gulli; Zhang, Zhao and LeCun (2015); copy by Rakib, Zeh, Jankowska and Milios (2020)

searchsnippets:
  title: SearchSnippets
  format: labelled_lines
  files:
    - url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/search_snippets/search_snippets_true_text
      checksum: sha256:e39dbcb5d956c2a34d1a68727c18b05646dfd4921857f7f61beccf6481e94787
  rows: 12340
  classes: 8
  licence: *unstated
  credit: Phan, Nguyen and Horiguchi (2008); copy by Rakib, Zeh, Jankowska and Milios (2020)

stackoverflow:
  title: StackOverflow
  format: labelled_lines
  files:
    - url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/stackoverflow/stackoverflow_true_text
      checksum: sha256:e683a764d1c05828ee13828695fb273c3d61991b853af716da383061356e9ff5
  rows: 20000
  classes: 20
  licence: *unstated
  credit: Xu et al. (2017), from Kaggle; copy by Rakib, Zeh, Jankowska and Milios (2020)

biomedical:
  title: Biomedical
  format: labelled_lines
  files:
    - url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/biomedical/biomedical_true_text
      checksum: sha256:a52cc072e35bfac1a971880ff3222239438cea24571b8910dd549f1831b34a04
  rows: 20000
  classes: 20
  licence: *unstated
  credit: Xu et al. (2017), from BioASQ; copy by Rakib, Zeh, Jankowska and Milios (2020)

googlenews_ts:
  title: Google News titles and snippets
  format: labelled_lines
  files:
    - url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/TS
      checksum: sha256:a2bd94663542b849477b0a2a95a23626a7c8af50d50978056159997ddd800065
  rows: 11109
  classes: 152
  licence: *unstated
  credit: Yin and Wang (2014); copy by Rakib, Zeh, Jankowska and Milios (2020)

googlenews_t:
  title: Google News titles
  format: labelled_lines
  files:
    - url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/T
      checksum: sha256:4b4a5feeaa35e7e96e08203fe44f0b5b136c7d1e01eba3a282d25ae4ecae8f8c
  rows: 11108
  classes: 152
  licence: *unstated
  credit: Yin and Wang (2014); copy by Rakib, Zeh, Jankowska and Milios (2020)

googlenews_s:
  title: Google News snippets
  format: labelled_lines
  files:
    - url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/S
      checksum: sha256:004e6210fbfcd11414f27b8bb6a83df6051bb8449c063b9d77955e2df0294082
  rows: 11108
  classes: 152
  licence: *unstated
  credit: Yin and Wang (2014); copy by Rakib, Zeh, Jankowska and Milios (2020)

tweet:
  title: Tweet
  format: labelled_lines
  files:
    - url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/tweet-original-order.txt
      checksum: sha256:bd63058a56d4b2ff35eca50db6fdbdf51d4dbc222e16604cbcaad813c2831479
  rows: 2472
  classes: 89
  licence: *unstated
  credit: Yin and Wang (2014), from the TREC microblog tracks; copy by Rakib, Zeh, Jankowska and Milios (2020)
